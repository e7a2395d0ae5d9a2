"""Makes build/compiled: a copy of the rules in which mypyc has compiled what a fight runs.

The bundle is built from that copy, and `bootstrap.py test-compiled` tests it. Nothing compiled is
put beside the source, where it would go stale. With no C compiler, the copy stays plain Python.
"""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, redirect_stdout
from hashlib import sha256
from importlib.metadata import version
from io import StringIO
from pathlib import Path

from mypyc.build import mypycify
from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

ROOT = Path(__file__).resolve().parent.parent
COPY, WORK = ROOT / "build" / "compiled", ROOT / "build" / "mypyc"
STAMP = COPY / "compiled-from.txt"
PACKAGE = "tablekeep_rules"

# What a simulated fight spends its time in. The rest would only make the build longer.
# The commands must stay out: mypyc drops their fields' types, by which a log reads them back.
COMPILED = {
    "dice": "formula operations pool",
    "engine": "answers odds resolver trial",
    "engine/creature": "active_rules creature explained formula_readers profile scope tally",
    "engine/fight": "event fight",
    "engine/procedures": "arrivals attacks checks costs counts effects harm interpreter plan "
    "steps targeting turns",
    "simulation": "simulated_fight",
    "simulation/policy": "[!_]*",
}


class BuildOnEveryCore(build_ext):
    """Compiles an extension's files side by side, where setuptools takes them in turn."""

    def build_extension(self, extension: Extension) -> None:
        def compiled(source: str) -> list[str]:
            return self.compiler.compile(
                [source],
                self.build_temp,
                include_dirs=extension.include_dirs,
                # A newer compiler's warnings about generated code are no reason to fail.
                extra_postargs=[each for each in extension.extra_compile_args if each != "-Werror"],
            )

        first, *others = extension.sources
        # The first goes alone, since Microsoft's compiler is set up by its first use.
        extension.extra_objects = compiled(first)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            extension.extra_objects += [
                each for made in pool.map(compiled, others) for each in made
            ]
        extension.sources = []
        super().build_extension(extension)


def build(extensions: list[Extension], into: Path) -> None:
    command = BuildOnEveryCore(Distribution({"ext_modules": extensions}))
    command.build_lib, command.build_temp = str(into), str(WORK / "objects")
    command.ensure_finalized()
    command.run()


def can_compile() -> bool:
    probe = WORK / "probe.c"
    probe.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
    try:
        build([Extension("probe", [str(probe)])], WORK)
    except (CCompilerError, ExecError, PlatformError, OSError):
        return False
    return True


def fingerprint() -> str:
    """Returns a digest of all that the copy is made from."""
    digest = sha256(f"{sys.version} {version('mypy')}".encode())
    for path in (Path(__file__), *sorted((ROOT / "rules" / PACKAGE).rglob("*.py"))):
        digest.update(bytes(path) + path.read_bytes())
    return digest.hexdigest()


def written_in_c() -> list[Extension]:
    modules = [
        str(path)
        for folder, names in COMPILED.items()
        for name in names.split()
        for path in sorted(Path(PACKAGE, folder).glob(f"{name}.py"))
    ]
    os.environ["MYPYPATH"] = str(ROOT / "resources")
    # It warns of every generator expression, so it is heard only when it gives up.
    with redirect_stdout(StringIO()) as said:
        try:
            return mypycify(
                ["--config-file=", f"--cache-dir={WORK / 'cache'}", *modules],
                opt_level="2",
                debug_level="0",
                multi_file=True,
                group_name=PACKAGE,
                target_dir=str(WORK / "c"),
            )
        except SystemExit:
            sys.exit(said.getvalue() or 1)


def main() -> None:
    wanted = fingerprint()
    if STAMP.exists() and STAMP.read_text() == wanted:
        return
    for folder in (COPY, WORK):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    shutil.copytree(
        ROOT / "rules" / PACKAGE, COPY / PACKAGE, ignore=shutil.ignore_patterns("__pycache__")
    )
    if not can_compile():
        print(
            "This machine has no C compiler, or lacks Python's headers, so the rules stay "
            "uncompiled. Everything works, but the simulator takes two to four times as long.",
            file=sys.stderr,
        )
        return
    print("Compiling the rules; this takes about a minute…", file=sys.stderr, flush=True)
    with chdir(COPY):
        build(written_in_c(), COPY)
    STAMP.write_text(wanted)


if __name__ == "__main__":
    main()
