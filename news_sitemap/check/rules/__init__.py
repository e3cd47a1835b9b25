"""Every rule of the checker. A rule is one decorated function, in the module of its subject.

To add one, write its function. The docstring says when it applies, and is its row in docs/check.md.
"""

from . import files, pages  # noqa: F401 (importing adds their rules)
