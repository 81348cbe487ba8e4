"""A lesson's Markdown as HTML, with formulas typeset and code in colour."""

import functools
import posixpath
import re
from collections.abc import Collection, Sequence
from html import escape
from typing import Any
from urllib.parse import unquote, urlsplit

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from gradkit.kit.typesetting import with_latex

SHOWN_AS_PAGES = re.compile(r"\.(py|md|txt)$")


def page_for(file: str) -> str:
    return SHOWN_AS_PAGES.sub(".html", file)


def html_of(markdown: str, folder: str, files: Collection[str]) -> Markup:
    """HTML in it stays text. `folder` is the page's own, and `files` are all the site's."""
    tokens = _parser().parse(with_latex(markdown))
    for token in (child for block in tokens for child in block.children or ()):
        if token.type in ("link_open", "image"):
            _redirect(token, folder, files)
    return Markup(_parser().renderer.render(tokens, _parser().options, {}))


def _redirect(token: Token, folder: str, files: Collection[str]) -> None:
    """A link to a file of the course leads to its page. One that leads nowhere becomes text."""
    attribute = "src" if token.type == "image" else "href"
    address = urlsplit(str(token.attrs[attribute]))
    if address.scheme or address.netloc or not address.path:
        token.meta["is_elsewhere"] = address.scheme != "data"
        return
    path = posixpath.normpath(posixpath.join(folder, unquote(address.path)))
    path = re.sub("^solutions/", "exercises/", path)
    if found := next((one for one in (page_for(path), path) if one in files), None):
        token.attrs[attribute] = address._replace(path=posixpath.relpath(found, folder)).geturl()
    else:
        token.attrs["data-missing"] = token.attrs.pop(attribute)


def _image(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """A page asks nothing of another host, so a picture there becomes a link."""
    token = tokens[at]
    if token.meta.get("is_elsewhere"):
        return (
            f'<a href="{escape(str(token.attrs["src"]))}">{escape(token.content or "picture")}</a>'
        )
    return str(renderer.image(tokens, at, options, env))


def _formula(text: str, options: dict[str, Any]) -> str:
    """LaTeX that cannot be read is shown as it was typed."""
    is_display = options["display_mode"]
    try:
        tree = convert_to_element(
            text.replace("{aligned}", "{align*}"),
            display="block" if is_display else "inline",
        )
    except Exception:  # the library has many kinds
        tree = None
    is_whole = len(re.findall(r"(?<!\\)\{", text)) == len(re.findall(r"(?<!\\)\}", text))
    if tree is None or not is_whole or re.search(r"\\[a-zA-Z]", "".join(tree.itertext())):
        return f'<code data-unread="{escape(text)}">{escape(text)}</code>'
    return _written_out(tree)


def _written_out(element: Any) -> str:
    """The library leaves its text as HTML, in which a formula could open a tag."""
    kept = {name: value for name, value in element.attrib.items() if name != "href"}
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
    inner = (element.text or "").replace("<", "&lt;") + "".join(map(_written_out, element))
    return f"<{element.tag}{attributes}>{inner}</{element.tag}>"


def _coloured(code: str, language: str, attributes: str) -> str:
    is_python = language in ("python", "py")
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)) if is_python else ""


@functools.cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "highlight": _coloured})
    rules = {"allow_labels": False, "allow_space": False, "allow_digits": False}
    parser.use(dollarmath_plugin, renderer=_formula, double_inline=True, **rules)
    parser.add_render_rule("image", _image)
    parser.add_render_rule("table_open", lambda *_: '<div class="scrolls" tabindex="0"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    return parser
