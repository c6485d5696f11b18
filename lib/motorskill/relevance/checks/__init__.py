"""Further questions for a relevance study: Figures 3 to 7 of Furuki and Takiyama (2017), and one more."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
