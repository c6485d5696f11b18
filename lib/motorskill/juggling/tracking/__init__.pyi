from .causal import BallDetector as BallDetector
from .detection import detect as detect
