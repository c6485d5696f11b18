from .load import load_trials as load_trials
from .read import load_recording as load_recording
from .read import read_recording as read_recording
from .settings import MotionSettings as MotionSettings
from .trials import Quality as Quality
from .trials import Trials as Trials
