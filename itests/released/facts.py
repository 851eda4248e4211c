"""Turns JSON and jars into lines that two builds can be compared by."""
import json
import sys
import zipfile
from pathlib import Path

TYPES = {dict: "an object", list: "a list", str: "text", bool: "true or false", int: "a number", float: "a number"}


def describe(path, value):
    # A field that is null here may have a value in a later build.
    print(path, "is there")
    if value is not None:
        print(path, "is", TYPES[type(value)])
    if isinstance(value, dict):
        for name, field in value.items():
            describe(f"{path}.{name}", field)
    elif isinstance(value, list):
        for item in value:
            describe(f"{path}[]", item)


def fields(label):
    for line in sys.stdin:
        record = json.loads(line)
        for name, value in record.items():
            describe(f"{label}: {record.get('type', '')}.{name}", value)


def parameters():
    info = json.load(sys.stdin)
    for component in info["components"]:
        print(f"{component['framework']} has the component {component['name']}, of priority {component['priority']}")
    for owner in info["frameworks"] + info["components"]:
        for parameter in owner["parameters"]:
            print(f"{parameter['name']} is '{parameter['default']}' by default")


def packages(repository):
    jars = {jar.parent.parent.name: jar for jar in Path(repository).glob("dev/muster/*/*/*.jar")
            if not jar.stem.endswith(("-sources", "-javadoc"))}
    public = [artifact.removeprefix("muster-") for artifact in jars]
    for artifact, jar in jars.items():
        entries = zipfile.ZipFile(jar).namelist()
        for name in public:
            if f"dev/muster/{name}/package-info.class" in entries:
                print(f"the artifact {artifact} has the package dev.muster.{name}")


{"fields": fields, "parameters": parameters, "packages": packages}[sys.argv[1]](*sys.argv[2:])
