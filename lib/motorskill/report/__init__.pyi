from . import quality as quality
from . import theme as theme
from . import words as words
from .document import Report as Report
