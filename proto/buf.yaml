version: v2
lint:
  use:
    - STANDARD
    - COMMENT_ENUM
    - COMMENT_MESSAGE
    - COMMENT_RPC
    - COMMENT_SERVICE
# Against baseline.binpb, the last release. FILE keeps generated code compiling too.
breaking:
  use:
    - FILE
