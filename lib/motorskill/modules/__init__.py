"""Task-relevant modules: which joints, at which moments, carry a result, and how adaptation uses them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
