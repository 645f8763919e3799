"""A workbench for phonotactics. The verbs here are those of the command line.

__init__.pyi lists the names. Each is imported when first used, so that no job pays for
another's libraries.
"""

import lazy_loader

from phonotax.presentable import Presentable

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _rendered(result: Presentable, as_html: bool) -> str:
    from phonotax.report.views import rendered

    return rendered(result, as_html)


Presentable._render = _rendered
