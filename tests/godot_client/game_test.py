"""Plays the example game. Positions are in voxels, with z up."""
import math
import socket

from stage import PROJECT, Game, Server, Stage, free_address

SURFACE = -62.0
HALF_HEIGHT = 3.52
STANDING = SURFACE + HALF_HEIGHT


def height(game: Game) -> float:
    position: list[float] = game.call("status")["position"]
    return position[2]


def body_at(position: list[float]) -> list[list[float]]:
    """A player's shins, waist and head."""
    x, y, z = position
    return [[x, y, z + offset] for offset in (-2.5, 0, 2.5)]


def steps_in_rock(game: Game, server: Server) -> int:
    """Asks the server about every step that the player has taken."""
    points = [point for position in game.call("trail") for point in body_at(position)]
    return sum(density < 0 for density in server.densities(points))


class Together(Stage):
    def setUp(self) -> None:
        super().setUp()
        self.server = Server(self)
        self.crew = free_address(socket.SOCK_DGRAM)

    def join(self) -> Game:
        game = Game(self, f"--server={self.server.address}", f"--crew={self.crew}")
        game.stand()
        return game

    def test_one_player_digs_under_another_who_falls_and_lands(self) -> None:
        ada, bo = self.join(), self.join()
        ada.stand([812, -800, STANDING + 1])
        above = bo.stand([800, -800, STANDING + 1])
        self.assertAlmostEqual(above[2], STANDING, delta=0.1)
        ada.until(lambda status: status["others"] and math.dist(status["others"][0], above) < 0.1)

        ada.dig_until([800, -800, SURFACE], lambda status: status["others"][0][2] < STANDING - 1.5)
        bo.call("settle")
        below = bo.stand()
        # This pickaxe stops at the gold, a metre down.
        self.assertTrue(STANDING - 5 < below[2] < STANDING - 1.5, below)
        ada.until(lambda status: math.dist(status["others"][0], below) < 0.5)
        self.assertAlmostEqual(height(ada), STANDING, delta=0.1)
        self.assertEqual([steps_in_rock(game, self.server) for game in (ada, bo)], [0, 0])

        ada.quit()
        bo.until(lambda status: not status["others"])
        bo.quit()

    def test_nobody_falls_through_rock_across_teleports_and_a_restart(self) -> None:
        ada, bo = self.join(), self.join()
        for x, y in (20_000, 5_000), (-3_000_000, 3_500_000), (800, -800):
            self.assertAlmostEqual(ada.stand([x, y, STANDING + 8])[2], STANDING, delta=0.1)
        bo.call("hold_down", "travel", 1)
        in_cave = bo.until(lambda status: status["is_standing"] and status["position"][2] < -128)

        self.server.kill()
        ada.until(lambda status: status["state"] == "RECONNECTING")
        ada.call("look_at", [810, -800, SURFACE])
        ada.call("click")
        ada.call("teleport", [-9_000, 400, STANDING + 8])
        ada.call("steps", 60)
        self.assertTrue(ada.call("status")["is_held"])
        self.assertAlmostEqual(height(ada), STANDING + 8, delta=0.1)
        self.assertAlmostEqual(height(bo), in_cave["position"][2], delta=0.5)

        self.server.start()
        self.assertAlmostEqual(ada.stand()[2], STANDING, delta=0.1)
        # The dig that was made while the server was down has waited for it.
        ada.stand([810, -800, STANDING + 1])
        ada.call("settle")
        ada.until(lambda status: status["position"][2] < STANDING - 0.4)
        self.assertAlmostEqual(bo.stand([0, 6_000, STANDING + 8])[2], STANDING, delta=0.1)
        for game in ada, bo:
            self.assertGreater(len(game.call("trail")), 20)
            self.assertEqual(steps_in_rock(game, self.server), 0)
            game.quit()

    def test_a_player_who_is_not_held_does_fall_through(self) -> None:
        ada = self.join()
        ada.call("stop_holding")
        self.server.kill()
        ada.call("teleport", [-9_000, 400, STANDING + 8])
        ada.call("steps", 60)
        self.server.start()
        self.assertGreater(steps_in_rock(ada, self.server), 0)

    def test_a_player_who_is_built_over_climbs_out(self) -> None:
        ada, bo = self.join(), self.join()
        ada.stand([812, -802, STANDING + 1])
        bo.stand([802, -802, STANDING + 1])
        ada.call("press", "2")
        ada.click_at([802, -802, SURFACE])
        bo.until(lambda status: math.dist(status["position"], [802, -802, STANDING]) > 1.5)
        bo.until(lambda status: status["is_standing"] and min(
            self.server.densities(body_at(status["position"]))) > 0)

    def test_a_server_with_another_log_starts_the_game_afresh(self) -> None:
        ada = self.join()
        ada.stand([800, -800, STANDING + 1])
        ada.dig_until([800, -800, SURFACE], lambda status: status["position"][2] < STANDING - 1)
        self.server.kill()
        self.server.data = self.folder / "other"
        self.server.start()
        ada.until(lambda status: abs(status["position"][0] - 800) > 100)
        self.assertAlmostEqual(ada.stand([800, -800, STANDING + 1])[2], STANDING, delta=0.1)
        ada.quit()


class Alone(Stage):
    def play(self) -> Game:
        game = Game(self, "--alone", f"--save={self.folder / 'save'}")
        game.stand()
        return game

    def test_a_player_walks_jumps_builds_and_undoes(self) -> None:
        game = self.play()
        game.stand([802, -802, STANDING + 1])
        game.call("look_at", [802, -700, STANDING])
        game.call("hold_down", "move_forward", 30)
        x, y, _ = game.stand()
        self.assertLess(math.dist([x, y], [802, -792]), 1)
        game.call("hold_down", "jump", 2)
        game.stand()
        self.assertGreater(max(z for _, _, z in game.call("trail")[-45:]), STANDING + 4)

        game.call("press", "2")
        game.click_at([802, -780, SURFACE])
        self.assertAlmostEqual(game.stand([802, -780, STANDING + 10])[2], STANDING + 8, delta=0.2)
        game.call("press", "Ctrl+Z")
        game.until(lambda status: status["position"][2] < STANDING + 0.1)
        game.quit()

    def test_a_save_reopens_with_its_digs_and_a_server_can_host_it(self) -> None:
        game = self.play()
        self.assertEqual(game.call("status")["ore_lines"], ["Stone  150.00 m³"])
        game.stand([800, -800, STANDING + 1])
        for _ in "steel", "diamond":
            game.call("press", "P")
        game.dig_until([800, -800, SURFACE - 40],
                       lambda status: status["position"][2] < STANDING - 7)
        bottom = game.stand()
        ore_lines = game.call("status")["ore_lines"]
        self.assertIn("Gold Ore", ore_lines[1])
        game.kill()

        game = self.play()
        self.assertAlmostEqual(game.stand([800, -800, STANDING])[2], bottom[2], delta=0.5)
        self.assertCountEqual(game.call("status")["ore_lines"], ore_lines)
        game.quit()
        server = Server(self, data=self.folder / "save")
        self.assertGreater(server.densities([[800, -800, SURFACE - 6]])[0], 0)

    def test_the_island_starts_at_its_harbour_and_is_dark_in_its_cavern(self) -> None:
        game = Game(self, "--alone", "--save=", world=PROJECT / "game/worlds/island.json")
        game.stand()
        status = game.call("status")
        self.assertEqual((status["message"], status["is_underwater"]), ("Harbour", False))
        game.until(lambda status: status["darkness"] == 0)
        for name in "Temple", "Tunnel", "Cavern":
            game.call("hold_down", "travel", 1)
            game.until(lambda status: status["message"] == name)
        status = game.until(lambda status: status["darkness"] == 1 and status["is_standing"])
        self.assertFalse(status["is_underwater"])
        game.stand([-4000, -4000, -1440])
        game.until(lambda status: status["is_underwater"] and status["darkness"] == 0)
        game.quit()
