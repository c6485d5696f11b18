"""Judo: from the kumite posture to the likely throw (RT-XSM, Kato and Yamagiwa 2022)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
