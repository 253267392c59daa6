class CasemixError(Exception):
    """Something that the user can put right. The message names the cause and the fix, and no patient."""


class CannotFit(CasemixError):
    """The data cannot support this model. Other models may still be fitted."""
