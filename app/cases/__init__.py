"""The site's own cases and models, in one SQLite file in the user's data folder.

Every function opens the file for itself, so any thread or process may call any of them. Those that
only read never create it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
