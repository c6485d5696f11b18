from .names import Checks as Checks
