# The conformance checks that do not apply to Countersign on protocol 2025-11-25.
server:
  # Countersign declares no prompts, resources, completions or logging.
  - completion-complete
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - resources-list
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - resources-subscribe
  - resources-unsubscribe
  - logging-set-level
  - tools-call-with-logging
  # Each calls a tool that only the suite's own example server has.
  - json-schema-2020-12
  - tools-call-simple-text
  - tools-call-image
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  - tools-call-error
  - tools-call-with-progress
  - tools-call-sampling
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  # These need a session, and Countersign keeps none.
  - server-sse-polling
  - server-sse-multiple-streams
