from .errors import ModelError as ModelError
