use countersign_gate::{Failure, Receipt};

/// Completes a receipt with how the target differs from the plan. The write has happened, so a
/// failure to read it back is a remark on the receipt, and no failure of the change.
pub(crate) fn read_back(receipt: Receipt, differs: Result<Option<String>, Failure>) -> Receipt {
    let unread = |failure| Some(format!("The result could not be read back. {failure}"));
    Receipt { differs: differs.unwrap_or_else(unread), ..receipt }
}
