#!/usr/bin/env python3
"""Lists the functions of EGL and OpenGL ES, extensions too, from Khronos's registries.

Usage: generate.py FOLDER OUT.H, where the folder has egl.xml, gl.xml and glx.xml

Toolkits on X11 prefer GLX and desktop OpenGL, so those are listed too, without their extensions.

Each row is FUNCTION(result, name, parameters, arguments), in the order of strcmp(). It is PROCEDURE
where there is no result, and LOOKUP where that is a function. Types are spelt in plain C, so that
no GL header is needed.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

EXTENDED_APIS = {"egl", "gles1", "gles2"}
LOOKUPS = {"eglGetProcAddress", "glXGetProcAddress", "glXGetProcAddressARB"}
SCALARS = {
    "void": "void",
    "float": "GLfloat GLclampf",
    "double": "GLdouble",
    "int8_t": "GLbyte",
    "uint8_t": "GLboolean GLubyte",
    "int16_t": "GLshort",
    "uint16_t": "GLushort",
    "int32_t": "int Bool GLint GLsizei GLfixed GLclampx EGLint EGLNativeFileDescriptorKHR",
    "uint32_t": "GLuint GLenum GLbitfield EGLBoolean EGLenum",
    "int64_t": "GLint64 GLint64EXT EGLnsecsANDROID",
    "uint64_t": "GLuint64 GLuint64EXT EGLTime EGLTimeKHR EGLTimeNV EGLuint64KHR EGLuint64NV",
    "intptr_t": "GLintptr GLsizeiptr EGLAttrib EGLAttribKHR",
    "uintptr_t": "unsigned_long Font Pixmap Window GLXDrawable GLXPbuffer GLXPixmap GLXWindow",
    # A native handle is a pointer or, as on Neutrino, an integer that is passed in the same way.
    "void *": "EGLNativeDisplayType EGLNativeWindowType EGLNativePixmapType GLsync",
}
PLAIN = {name: plain for plain, names in SCALARS.items() for name in names.split()}


def pointer_types(registry: Element) -> set[str]:
    return {each.findtext("name", "") for each in registry.iterfind("types/type") if "*" in "".join(each.itertext())}


def plain_type(declaration: Element, pointers: set[str]) -> str:
    """A type that is not known raises KeyError: a guess could corrupt the call."""
    name = declaration.findtext("ptype") or "_".join((declaration.text or "").split())
    is_pointer = name in pointers or any(mark in "".join(declaration.itertext()) for mark in "*[")
    return "void *" if is_pointer else PLAIN[name]


def wanted_names(registry: Element) -> set[str]:
    extensions = [
        required
        for extension in registry.iterfind("extensions/extension")
        if EXTENDED_APIS & set(extension.attrib["supported"].split("|"))
        for required in extension.iterfind("require")
        if required.get("api", "egl") in EXTENDED_APIS
    ]
    parts = [*registry.iterfind("feature/require"), *extensions]
    return LOOKUPS | {command.attrib["name"] for part in parts for command in part.iterfind("command")}


def rows(registry: Element) -> Iterator[tuple[str, str]]:
    wanted, pointers = wanted_names(registry), pointer_types(registry)
    for command in registry.iterfind("commands/command"):
        name = command.findtext("proto/name", "")
        if name not in wanted:
            continue
        result, *types = (plain_type(each, pointers) for each in command if each.tag in ("proto", "param"))
        parameters = ", ".join(f"{plain} a{number}" for number, plain in enumerate(types)) or "void"
        arguments = ", ".join(f"a{number}" for number in range(len(types)))
        macro = "PROCEDURE" if result == "void" else "LOOKUP" if name in LOOKUPS else "FUNCTION"
        yield name, f"{macro}({result}, {name}, ({parameters}), ({arguments}))\n"


def main() -> None:
    folder, out = sys.argv[1:]
    registries = [Path(folder, f"{api}.xml") for api in ("egl", "gl", "glx")]
    found = dict(row for path in registries for row in rows(ElementTree.parse(path).getroot()))
    Path(out).write_text("".join(found[name] for name in sorted(found)))


if __name__ == "__main__":
    main()
