"""The routes that belong to no one view."""

from flask import Blueprint, request

from xeno_cli.studio.asking import MAX_UPLOAD, Json
from xeno_cli.studio.desk import Desk
from xeno_cli.studio.sources import Sources
from xeno_voice.files.digests import digest_value
from xeno_voice.present.rigs import rig_names


def blueprint(desk: Desk, sources: Sources) -> Blueprint:
    routes = Blueprint("project", __name__)

    @routes.get("/revision")
    def revision() -> Json:
        return {"revision": desk.follower.revision}

    @routes.get("/project")
    def describe() -> Json:
        """The browser keeps unsaved edits under `key`, since one address may serve several projects in turn."""
        project, folder = desk.load(), desk.root.resolve()
        return {
            "key": digest_value(ascii(folder)),
            "name": folder.name,
            "read_only": project.read_only,
            "language": project.language,
            "locales": list(project.locales),
            "rigs": rig_names(project),
            "sources": list(sources.places(project)),
            "max_upload": MAX_UPLOAD,
        }

    @routes.post("/feed")
    def open_feed() -> Json:
        return {"source": sources.keep(request.args["name"], request.get_data())}

    return routes
