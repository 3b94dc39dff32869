// What can be decided about an edit without looking at the world.
#pragma once

#include "server/access/gate.h"
#include "server/authority/submission.h"

namespace voxelforge::server {

/// The submission of a request, normalised and with its author filled in, and as yet with no
/// `answer`. A missing scope or a size past a limit is its objection, so that a resend still gets
/// its first answer under another token or lower limits.
Submission checkEdit(absl::StatusOr<core::EditRequest> request, const Caller& caller,
                     const Limits& limits);

/// Gives a submission an objection, unless it has one.
void objectTo(Submission& submission, const absl::Status& objection);

/// Charges a submission from `checkEdit` to its author, unless its caller is exempt.
/// RESOURCE_EXHAUSTED if it has to wait.
absl::Status chargeEdit(const Submission& submission, Gate& gate);

}  // namespace voxelforge::server
