@tool
class_name VoxelForgeBrush
extends RefCounted
## A shape and what to do to the rock in it, for [method VoxelForgeTerrain.submit].
##
## A new brush carves.
## [codeblock]
## var tunnel := VoxelForgeBrush.capsule(entrance, far_end, 1.5)
## var wall := VoxelForgeBrush.box(centre, Vector3(4, 2, 0.5)).adding(&"stone")
## var pad := VoxelForgeBrush.sphere(site, 4.0).flattening(site, Vector3.UP)
## terrain.submit([tunnel.roughened(0.3), wall.turned(Basis(Vector3.UP, PI / 6)), pad])
## [/codeblock]

## The solid that a brush covers.
enum Shape {
	SPHERE, ## See [method sphere].
	CAPSULE, ## See [method capsule].
	BOX, ## See [method box].
	CYLINDER, ## See [method cylinder].
	CONE, ## See [method cone].
	WEDGE, ## See [method wedge].
}

## What a brush does.
enum Operation {
	CARVE, ## Turns rock to air.
	ADD_ROCK, ## See [method adding].
	DENSITY_OFFSET, ## See [method offsetting].
	PAINT, ## See [method painting].
	FLATTEN, ## See [method flattening].
	SMOOTH, ## See [method smoothing].
	ERODE, ## See [method eroding].
	PASTE, ## See [method paste].
	HEAL, ## See [method healing].
	HARVEST = 10, ## See [method harvesting].
	PLANT, ## See [method planting].
}

## Which way a flatten or a paste may move the surface.
enum Direction {
	BOTH, ## It digs and fills.
	DOWN, ## It only digs.
	UP, ## It only fills.
}

## The solid that this brush covers.
var shape := Shape.SPHERE
## What this brush does.
var operation := Operation.CARVE
## The centre of a sphere, box or wedge, or one end of any other shape.
var position := Vector3.ZERO
## The other end of a capsule, cylinder or cone.
var end := Vector3.ZERO
## The whole size of a box or wedge, along the terrain node's axes before [member rotation].
var size := Vector3.ZERO
## The radius at [member position], or that of a box's corners.
var radius := 0.0
## The radius at [member end]. If it is negative, a cone comes to a point and nothing else tapers.
var end_radius := -1.0
## Turns the shape, and a prefab with it, about [member position] and the global axes.
var rotation := Basis.IDENTITY
## How far noise moves the shape's surface in and out.
var roughness := 0.0
## The name of the paint, or of whatever air the brush turns to rock. Empty means material 0.
var material := &""
## The materials that this brush neither digs nor paints.
var spare: Array[StringName] = []
## For a density offset: the amount subtracted from the density, so a negative value carves. For a
## smooth: how strongly it smooths, above 0 and up to 1.
var strength := 0.0
## For a density offset, a smooth or an erode: the band over which it fades.
var falloff := 0.0
## For an erode: how far the surface moves into the rock, or out of it if this is negative.
var distance := 0.0
## For a flatten: a point of its plane.
var plane_point := Vector3.ZERO
## For a flatten: its plane's normal, which points into the air.
var plane_normal := Vector3.UP
## For a flatten or a paste: whether it digs, fills or does both.
var direction := Direction.BOTH
## For a paste: the prefab to place.
var prefab: VoxelForgePrefab
## For a paste: the prefab's materials that are replaced by [member material].
var substitute: Array[StringName] = []
## For a harvest or a planting: one of [member VoxelForgeWorld.scatter_layers].
var layer := &""
## For a planting: the instance's scale, where 1 is the size that its layer defines.
var scale := 1.0


## A ball.
static func sphere(centre: Vector3, sphere_radius: float) -> VoxelForgeBrush:
	var brush := VoxelForgeBrush.new()
	brush.position = centre
	brush.radius = sphere_radius
	return brush


## All that lies within a radius of a line.
static func capsule(from: Vector3, to: Vector3, capsule_radius: float) -> VoxelForgeBrush:
	var brush := sphere(from, capsule_radius)
	brush.shape = Shape.CAPSULE
	brush.end = to
	return brush


## A box along the terrain node's axes, with its corners rounded off inside its size.
static func box(centre: Vector3, box_size: Vector3, corner_radius := 0.0) -> VoxelForgeBrush:
	var brush := sphere(centre, corner_radius)
	brush.shape = Shape.BOX
	brush.size = box_size
	return brush


## A cylinder with its flat ends at two points.
static func cylinder(from: Vector3, to: Vector3, cylinder_radius: float) -> VoxelForgeBrush:
	var brush := capsule(from, to, cylinder_radius)
	brush.shape = Shape.CYLINDER
	return brush


## A cone from the centre of its base to its tip.
static func cone(base: Vector3, tip: Vector3, base_radius: float) -> VoxelForgeBrush:
	var brush := capsule(base, tip, base_radius)
	brush.shape = Shape.CONE
	return brush


## Half of a [method box]: a ramp that rises toward the terrain node's +X.
static func wedge(centre: Vector3, box_size: Vector3) -> VoxelForgeBrush:
	var brush := box(centre, box_size)
	brush.shape = Shape.WEDGE
	return brush


## Replaces terrain with a prefab, whose anchor goes at a point. First send the prefab to the world
## with [method VoxelForgeTerrain.upload]. The brush's shape is a box that holds the whole prefab; a
## smaller shape pastes only the part inside it.
static func paste(source: VoxelForgePrefab, anchor: Vector3) -> VoxelForgeBrush:
	var brush := box(anchor, source.get_size() if source != null else Vector3.ZERO)
	brush.operation = Operation.PASTE
	brush.prefab = source
	return brush


## Adds a turn to [member rotation], and returns this brush.
func turned(turn: Basis) -> VoxelForgeBrush:
	rotation = turn * rotation
	return self


## Gives a capsule, cylinder or cone another radius at its end, and returns this brush.
func tapered(radius_at_end: float) -> VoxelForgeBrush:
	end_radius = radius_at_end
	return self


## Sets [member roughness], and returns this brush.
func roughened(depth: float) -> VoxelForgeBrush:
	roughness = depth
	return self


## Makes this brush leave the named materials alone, and returns it.
func sparing(material_names: Array[StringName]) -> VoxelForgeBrush:
	spare = material_names
	return self


## Makes this brush fill its shape with a material, and returns it.
func adding(material_name: StringName) -> VoxelForgeBrush:
	operation = Operation.ADD_ROCK
	material = material_name
	return self


## Makes this brush give a material to the rock in its shape, and returns it.
func painting(material_name: StringName) -> VoxelForgeBrush:
	operation = Operation.PAINT
	material = material_name
	return self


## Makes this brush move the surface softly, and returns it.
func offsetting(amount: float, band: float) -> VoxelForgeBrush:
	operation = Operation.DENSITY_OFFSET
	strength = amount
	falloff = band
	return self


## Makes this brush dig what is above a plane and fill what is below it, and returns it.
func flattening(
		point: Vector3, normal: Vector3, fill := &"", way := Direction.BOTH
) -> VoxelForgeBrush:
	operation = Operation.FLATTEN
	plane_point = point
	plane_normal = normal
	material = fill
	direction = way
	return self


## Makes this brush round off bumps and hollows, and returns it.
func smoothing(amount := 1.0, band := 0.0) -> VoxelForgeBrush:
	operation = Operation.SMOOTH
	strength = amount
	falloff = band
	return self


## Makes this brush move the surface into the rock by up to 2 m, and returns it. Small depths dig
## gradually, and negative ones build with [member material].
func eroding(depth: float, band := 0.0) -> VoxelForgeBrush:
	operation = Operation.ERODE
	distance = depth
	falloff = band
	return self


## Makes this brush return its shape to the generated terrain, ore included, and returns it. It
## needs the scope [code]heal[/code].
func healing() -> VoxelForgeBrush:
	operation = Operation.HEAL
	return self


## Makes this sphere harvest the layer's instance that is nearest to its centre, and returns this
## brush. The edit is refused if the sphere holds no instance, so none can be harvested twice.
func harvesting(layer_name: StringName) -> VoxelForgeBrush:
	operation = Operation.HARVEST
	layer = layer_name
	return self


## Makes this sphere put an instance of a layer on the surface nearest to its centre, and returns
## it. The instance takes the yaw of [member rotation].
func planting(layer_name: StringName, instance_scale := 1.0) -> VoxelForgeBrush:
	operation = Operation.PLANT
	layer = layer_name
	scale = instance_scale
	return self
