from .accuracy import predictions as predictions
from .accuracy import scores as scores
from .features import marker_map as marker_map
from .features import similarity as similarity
from .features import stability as stability
from .features import weights as weights
from .motion import trajectories as trajectories
from .strobe import body as body
