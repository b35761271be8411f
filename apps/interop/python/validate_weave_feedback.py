"""Validates the body of a feedback batch (JSON, on stdin) with Weave's server code, and prints each item's target.

An item that the server would reject raises here.
"""

import json
import sys

from weave.trace.refs import Ref
from weave.trace_server.feedback import process_feedback_payload, validate_feedback_create_req
from weave.trace_server.trace_server_interface import FeedbackCreateBatchReq

batch = FeedbackCreateBatchReq.model_validate(json.load(sys.stdin)).batch
for item in batch:
    validate_feedback_create_req(item, trace_server=None)
    process_feedback_payload(item)
print(json.dumps([type(Ref.parse_uri(item.weave_ref)).__name__ for item in batch]))
