"""Gaps, filters, events and angles, on plain arrays with time in seconds."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
