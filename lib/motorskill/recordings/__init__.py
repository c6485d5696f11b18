"""From any file to a recording, and from a trial table to the trials that a study analyses."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
