from .analysis import analyse as analyse
from .errors import InputError as InputError
from .exam import Exam as Exam
from .scoring import examine as examine
