// Usage: build_in_c HOST:PORT. Adds rock at the first landmark, and succeeds once a mesh shows it.
#include <stdio.h>

#include "voxelforge/c/client.h"

int main(int argc, char** argv) {
  const VfClientOptions options = {.structSize = sizeof options, .address = argv[argc - 1]};
  VfClient* client = NULL;
  VfStatus status = vfCreateClient(VF_API_VERSION, &options, &client);
  VfBrush brush = {.structSize = sizeof brush, .operation = VF_OPERATION_ADD_ROCK, .radius = 4};
  const VfEdit edit = {.structSize = sizeof edit, .brushCount = 1, .brushes = &brush};
  const VfView view = {
      .structSize = sizeof view, .viewpointCount = 1, .viewpointsVoxels = &brush.a, .lodCount = 1};
  uint64_t sequenceBefore = UINT64_MAX;
  uint32_t newTiles = 0;

  while (status == VF_OK && newTiles == 0) {
    VfEvent event;
    status = vfPoll(client, 1000, &event);
    if (event.kind == VF_EVENT_JOINED) {
      brush.a = event.as.joined->strata[0]->landmark;
      status = vfSetView(client, &view, NULL);
    } else if (event.kind == VF_EVENT_VIEW_COMPLETE && sequenceBefore == UINT64_MAX) {
      sequenceBefore = event.as.viewComplete->sequence;
      status = vfSubmit(client, &edit, NULL);
    } else if (event.kind == VF_EVENT_TILE_GROUP && event.as.tileGroup->sequence > sequenceBefore) {
      newTiles = event.as.tileGroup->tileCount;
    }
    vfReleaseEvent(event.handle);
  }
  if (status != VF_OK) {
    puts(vfLastError());
    return 1;
  }
  printf("%u new tiles\n", (unsigned)newTiles);
  return vfDestroyClient(client) == VF_OK ? 0 : 1;
}
