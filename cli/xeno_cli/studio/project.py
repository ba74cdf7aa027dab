"""The routes that belong to no one view."""

from flask import Blueprint, abort, request

from xeno_cli.studio.asking import MAX_UPLOAD, Json
from xeno_cli.studio.desk import Desk
from xeno_cli.studio.sources import Sources
from xeno_pipeline.pace.runs import default_source
from xeno_voice.present.rigs import rig_names


def blueprint(desk: Desk, sources: Sources) -> Blueprint:
    routes = Blueprint("project", __name__)

    @routes.before_app_request
    def refuse_anothers_edits() -> None:
        if request.args.get("project", desk.key) != desk.key:
            abort(400, "the studio now serves another project")

    @routes.get("/revision")
    def revision() -> Json:
        return {"revision": desk.follower.revision}

    @routes.get("/project")
    def describe() -> Json:
        project = desk.load()
        return {
            "key": desk.key,
            "name": desk.root.resolve().name,
            "read_only": project.read_only,
            "language": project.language,
            "locales": list(project.locales),
            "rigs": rig_names(project),
            "sources": list(sources.places(project)),
            "usual_sources": {"fight": default_source(project, "demo"), "pacing": default_source(project)},
            "max_upload": MAX_UPLOAD,
        }

    @routes.post("/feed")
    def open_feed() -> Json:
        return {"source": sources.keep(request.args["name"], request.get_data())}

    return routes
