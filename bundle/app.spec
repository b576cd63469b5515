"""PyInstaller's recipe, which `bundle.build` runs. Its arguments are any runtime hooks."""

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_all, copy_metadata

from bundle import contents, identity
from bundle.licences import write_licences
from explorer.cli.names import PROGRAM
from explorer.ui.application import NAME

here, work = Path(SPECPATH), Path(workpath)
modules = [*contents.own_modules(), *contents.modules_loaded_by_name()]
datas = [*contents.own_data(), (identity.write_metadata(work), f"{PROGRAM.replace('-', '_')}.dist-info")]
for library in contents.whole_libraries():
    its_datas, _, its_modules = collect_all(
        library, include_py_files=False, filter_submodules=contents.is_used_module
    )
    datas += its_datas
    modules += its_modules

found = Analysis(
    [str(here / "start.py")],
    pathex=[str(contents.CHECKOUT)],
    datas=datas,
    hiddenimports=modules,
    hookspath=[str(here / "hooks")],
    runtime_hooks=sys.argv[1:],
    excludes=[*contents.excluded_modules(), *contents.REPLACED_MODULES],
    # A generated script may hold the source of these.
    module_collection_mode={"explorer.learn.solvers": "pyz+py"},
    optimize=2,  # docstrings are a quarter of the compiled Python
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.SYSTEM_LIBRARIES)
files = [each for each in found.binaries + found.datas if not contents.is_unused_file(each[0])]
licences = write_licences(work / "Licences.txt", [Path(source) for _, source, _ in files])
files.append((licences.name, str(licences), "DATA"))

replaced = [(name, str(path), "PYMODULE-2") for name, path in contents.REPLACED_MODULES.items()]
code, icon = PYZ(found.pure, replaced), str(identity.write_icon(work))
options = [("O", None, "OPTION")] * 2  # so that libraries expect no docstrings
programs = [
    EXE(code, found.scripts, options, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in ((PROGRAM, True), (NAME, False))  # a bundle takes after the last
]
folder = COLLECT(*programs, files, name=NAME)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=icon,
        version=version(PROGRAM),
        bundle_identifier="org.boundary-explorer.app",
        info_plist=identity.INFO_PLIST,
    )
