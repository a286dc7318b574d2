"""What an editor asks about a rule file that is being typed. It knows no protocol, thread or process."""

from yoromeki.api.editor.buffer import Buffer
from yoromeki.api.editor.completing import completions
from yoromeki.api.editor.explaining import definition, hover
from yoromeki.api.editor.places import Place
from yoromeki.api.editor.remarks import Fix, Remark, checked, errors, fault
from yoromeki.files import with_line_feeds

__all__ = ["Buffer", "Fix", "Place", "Remark", "checked", "completions", "definition", "errors", "fault"]
__all__ += ["hover", "with_line_feeds"]
