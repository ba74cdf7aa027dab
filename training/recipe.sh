#!/usr/bin/env bash
# Makes the shipped lip models, as WORK/small.npz and WORK/large.npz. Run it again to resume.
#
#     uv run training/recipe.sh SPEECH WHISPER_TINY WHISPER_BASE WORK [--bfloat16] [--device cuda]
#
# SPEECH holds common-voice, librispeech, orders and speechocean762, which docs/explanations/lip-sync.md describes.
set -eo pipefail
for needed in "$1"/{common-voice,librispeech,orders,speechocean762} {"$2","$3"}/model.safetensors; do
    if [ $# -lt 4 ] || [ ! -e "$needed" ]; then
        echo "give SPEECH WHISPER_TINY WHISPER_BASE WORK, in which $needed is needed" >&2
        exit 2
    fi
done
speech=$(realpath "$1") tiny=$(realpath "$2") base=$(realpath "$3") here=$(dirname "$(realpath "$0")")
mkdir -p "$4"
cd "$4"
options=("${@:5}")

lips() { PYTHONPATH=$here python -m lip_training "$@"; }
run() { lips "$@" "${options[@]}"; }

for size in small large; do
    git -C "$here" show "70a5d31:pipeline/xeno_pipeline/speech/models/$size.npz" >"$size-0.npz"
done

# Labels and lessons from the first teacher. Common Voice is given twice, for its languages.
first_teacher() { run "$@" --teacher large-0.npz --whisper "$tiny"; }
first_teacher label "$speech/common-voice" "$speech/librispeech" "$speech/orders" -o clips
first_teacher label "$speech/speechocean762" -o clips --most 1519
spoken=(clips/{common-voice,librispeech,orders,speechocean762})
lips cries "${spoken[@]}" -o clips/cries --count 450
first_teacher lessons clips -o lessons --count 4500
first_teacher lessons clips/common-voice -o languages --first 10000 --count 2000

# Sounds that read speech lacks.
lips cries "${spoken[@]}" -o made/cries --count 3500
lips whispers clips/{common-voice,librispeech} -o made/whispers --count 600
lips holds clips/{common-voice,librispeech} -o holds --count 3000
lips cackles clips/{common-voice,librispeech} -o cackles --count 2500

# The second teacher, and its lessons.
run train clips made/whispers --whisper "$base" -o teacher.npz --steps 2200 --batches 1
second_teacher() { run "$@" --teacher teacher.npz --whisper "$base"; }
second_teacher lessons clips -o taught --first 20000 --count 2700
second_teacher lessons clips/common-voice -o taught-languages --first 30000 --count 2700

# The small model, with more kinds of sound in each run.
small() { run train "$@" --batches 3; }
small --lessons lessons --start small-0.npz -o small-1.npz --steps 3300 --cooling 1300 --rate 0.002
small clips made --lessons lessons --lessons languages \
    --start small-1.npz -o small-2.npz --steps 1000 --cooling 400 --rate 0.0015
small clips made holds --lessons lessons --lessons languages \
    --start small-2.npz -o small-3.npz --steps 3600 --cooling 0 --rate 0.002
small clips made holds cackles --lessons taught --lessons taught-languages --lessons lessons \
    --start small-3.npz -o small.npz --steps 5700 --cooling 5200 --rate 0.002

run train clips made holds cackles --lessons taught --lessons taught-languages --whisper "$tiny" \
    --start large-0.npz -o large.npz --steps 2200 --cooling 2000 --batches 2 --rate 0.001
