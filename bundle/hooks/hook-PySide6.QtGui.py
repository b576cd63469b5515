"""Drops Qt's unused plugins early, before PyInstaller collects the libraries that they need."""

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

from bundle.contents import is_unused_plugin

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in binaries if not is_unused_plugin(source)]
