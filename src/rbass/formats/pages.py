"""Fills in HTML templates, with users' text escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined, Template


def template(package: str, name: str = "page.html.jinja") -> Template:
    loader = PackageLoader(package, ".")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined).get_template(name)
