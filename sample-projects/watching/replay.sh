#!/bin/sh
# Copies this sample into a new folder, and watches its invented sites there, day by day.
set -eu
sample=$(dirname "$0")
copy=${1:?name a new folder}
mkdir "$copy" "$copy/site"
cp "$sample"/*.wrap "$sample"/*.dtd "$sample"/town.watch "$copy"
for day in "$sample"/days/*; do
    cp "$day"/* "$copy/site"
    "${WRAPSMITH:-wrapsmith}" watch "$copy/town.watch" --once --time "${day##*/}T08:00"
done
