extends "case.gd"
## A world file that changes under a save.


func write_raised_plain():
	var file = FileAccess.open("user://raised.json", FileAccess.WRITE)
	var text = FileAccess.get_file_as_string(PLAIN).replace("0.515625", "0.546875")
	file.store_string(text.replace("Plain", "Raised"))
	file.close()


func test_a_save_is_revised_on_request_and_a_rollback_is_signalled():
	terrain.save_directory = "user://save"
	await open_at(GROUND)
	await applied(terrain.carve(GROUND, 2.0), GROUND)
	write_raised_plain()
	terrain.world_file = "user://raised.json"
	terrain.revise_save = true
	terrain.open()
	await terrain.view_completed
	var beside = GROUND + Vector3(4, 3, 0)
	expect_equal(terrain.world.name, "Raised", "the name")
	expect_near(hit(beside).y, GROUND.y + 1.0, 0.03, "the raised ground")
	expect_near(hit(GROUND + Vector3.UP).y, GROUND.y - 2.0, 0.03, "the pit")

	terrain.undo(3)
	await terrain.revised
	expect_equal(terrain.world.name, "Plain", "the name")
	await terrain.wait_for_collision(around(GROUND), 4).finished
	expect_near(hit(beside).y, GROUND.y, 0.03, "the first ground")
