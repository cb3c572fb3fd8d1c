// Compiles Python for the page, with the page's own Python. Run in a folder that has Pyodide and
// `sources.zip`, it writes `compiled.zip`, which has a .pyc file in place of each .py file.
// Docstrings and column numbers are left out, to keep the page small.

import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.mountNodeFS("/folder", ".");
python.runPython(`
from importlib.util import MAGIC_NUMBER
from marshal import dumps
from zipfile import ZipFile, ZipInfo

with ZipFile("/folder/sources.zip") as sources, ZipFile("/folder/compiled.zip", "w") as compiled:
    for name in sources.namelist():
        content = sources.read(name)
        if name.endswith(".py"):
            content = MAGIC_NUMBER + bytes(12) + dumps(compile(content, name, "exec", optimize=2))
            name += "c"
        compiled.writestr(ZipInfo(name), content)
`);
