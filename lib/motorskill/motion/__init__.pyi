from .angles import cluster_angles as cluster_angles
from .angles import three_point_angle as three_point_angle
from .angles import unwrap as unwrap
from .events import crossings as crossings
from .filters import lowpass as lowpass
from .gaps import fill_gaps as fill_gaps
from .sampling import resample as resample
