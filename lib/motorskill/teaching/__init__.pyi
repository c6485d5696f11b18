from .controls import check as check
from .controls import slider as slider
from .walking import load_walk as load_walk
