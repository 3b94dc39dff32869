add_test(NAME Scripts.check_layers COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check_layers_test.py)
