extends PanelContainer
## A button for each tool and setting, each with its key. The panel stops clicks on it from reaching
## the terrain.

const Ledger := preload("ledger.gd")
const Toolbox := preload("toolbox.gd")

var _toolbox: Toolbox

@onready var _tools: Control = $Rows/Tools
@onready var _settings: Control = $Rows/Settings


func fill(toolbox: Toolbox, ledger: Ledger) -> void:
	_toolbox = toolbox
	for tool: int in Toolbox.Tool.values():
		_add_tool(tool)
	var turns := range(0, 360, Toolbox.DEGREES_PER_TURN)
	_add_setting(KEY_Q, &"shape", Toolbox.SHAPES, "%s")
	_add_setting(KEY_E, &"size", Toolbox.SIZES, "%d m")
	_add_setting(KEY_R, &"turn_degrees", turns, "%d°")
	_add_setting(KEY_M, &"material", toolbox.placeable, "%s")
	_add_setting(KEY_P, &"pickaxe", Toolbox.PICKAXES.keys(), "%s pick")
	_add_switch(KEY_G, &"snaps", "Snap")
	_add_switch(KEY_H, &"locks_height", "Lock height")

	var undo_key := InputEventAction.new()
	undo_key.action = &"ui_undo"
	var undo := _add_button(_tools, "Undo", undo_key)
	undo.text = "Ctrl+Z  Undo"
	undo.pressed.connect(ledger.undo)


func _add_tool(tool: int) -> void:
	var title: String = Toolbox.Tool.find_key(tool)
	var button := _add_button(_tools, title.capitalize(), _key((KEY_1 + tool) as Key))
	button.text = "%d  %s" % [tool + 1, button.name]
	button.toggle_mode = true
	button.pressed.connect(_toolbox.choose.bind(&"tool", tool))
	_toolbox.changed.connect(func() -> void: button.set_pressed_no_signal(_toolbox.tool == tool))


## Each press takes the next of the choices.
func _add_setting(key: Key, setting: StringName, choices: Array, format: String) -> void:
	var button := _add_button(_settings, setting, _key(key))
	button.pressed.connect(func() -> void:
			var next := choices.find(_toolbox.get(setting)) + 1
			_toolbox.choose(setting, choices[next % choices.size()]))
	_toolbox.changed.connect(func() -> void:
			button.text = OS.get_keycode_string(key) + "  " + format % _toolbox.get(setting))


func _add_switch(key: Key, setting: StringName, title: String) -> void:
	var button := _add_button(_settings, setting, _key(key))
	button.text = "%s  %s" % [OS.get_keycode_string(key), title]
	button.toggle_mode = true
	button.button_pressed = _toolbox.get(setting)
	button.toggled.connect(func(is_on: bool) -> void: _toolbox.choose(setting, is_on))


func _add_button(row: Control, title: String, key: InputEvent) -> Button:
	var button := Button.new()
	button.name = title
	button.size_flags_horizontal = SIZE_EXPAND_FILL
	# A button with the focus would consume the jump key.
	button.focus_mode = FOCUS_NONE
	button.shortcut = Shortcut.new()
	button.shortcut.events = [key]
	button.shortcut_in_tooltip = false
	row.add_child(button)
	return button


func _key(code: Key) -> InputEventKey:
	var key := InputEventKey.new()
	key.physical_keycode = code
	return key
