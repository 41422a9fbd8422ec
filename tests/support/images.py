"""What each image holds, worked out from the extras, and a Python that can import nothing else."""

from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_HIDING = """
import sys
from importlib.machinery import PathFinder

class Finder(PathFinder):
    @classmethod
    def find_spec(cls, name, *rest):
        return None if name in {hidden} else super().find_spec(name, *rest)

sys.meta_path[sys.meta_path.index(PathFinder)] = Finder
"""


def missing_from(extra):
    """The names that can be imported here, and not in that image."""
    seen, waiting = set(), [("rbass", extra)]
    while waiting:
        if (wanted := waiting.pop()) not in seen:
            seen.add(wanted)
            for each in map(Requirement, requires(wanted[0]) or ()):
                if not each.marker or each.marker.evaluate({"extra": wanted[1]}):
                    waiting += [(canonicalize_name(each.name), e) for e in each.extras or [""]]
    held = {name for name, _ in seen}
    owners = packages_distributions()
    return {name for name in owners if not held & set(map(canonicalize_name, owners[name]))}


def hiding(extra):
    """Code after which nothing more can be imported that is not in that image."""
    return _HIDING.format(hidden=missing_from(extra))


def as_in_image(extra, folder):
    """The environment of such a Python."""
    (folder := folder / f"image-{extra}").mkdir()
    (folder / "sitecustomize.py").write_text(hiding(extra))
    return {"PYTHONPATH": str(folder)}
