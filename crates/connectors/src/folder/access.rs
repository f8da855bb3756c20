//! Who may do what with a file. A write makes a new file, so all of this is carried over.

use std::collections::BTreeMap;
use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

use serde::{Deserialize, Serialize};
use xattr::FileExt;

const PERMISSION_BITS: u32 = 0o7777;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Access {
    mode: u32,
    owner: u32,
    group: u32,
    /// Extended attributes, which is where Linux keeps access control lists.
    attributes: BTreeMap<String, Vec<u8>>,
}

impl Access {
    pub(super) fn of(file: &File) -> io::Result<Self> {
        let mut attributes = BTreeMap::new();
        // A file system without extended attributes fails to list them.
        for name in file.list_xattr().into_iter().flatten() {
            if let (Some(name), Ok(Some(value))) = (name.to_str(), file.get_xattr(&name)) {
                attributes.insert(name.to_owned(), value);
            }
        }
        let found = file.metadata()?;
        let mode = found.mode() & PERMISSION_BITS;
        Ok(Self { mode, owner: found.uid(), group: found.gid(), attributes })
    }

    /// Sets as much as the system allows: only root may give a file away, for one. Reading back
    /// with [`Access::difference`] tells what was refused.
    pub(super) fn give_to(&self, file: &File) {
        fchown(file, None, Some(self.group)).ok();
        fchown(file, Some(self.owner), None).ok();
        // A new file inherits the folder's default access control list.
        for inherited in file.list_xattr().into_iter().flatten() {
            file.remove_xattr(inherited).ok();
        }
        for (name, value) in &self.attributes {
            file.set_xattr(name, value).ok();
        }
        file.set_permissions(Permissions::from_mode(self.mode)).ok();
    }

    pub(super) fn difference(&self, found: &Self) -> Option<&'static str> {
        if self.mode != found.mode {
            Some("The file's permissions could not be kept.")
        } else if (self.owner, self.group) != (found.owner, found.group) {
            Some("The file's owner or group could not be kept.")
        } else if self.attributes != found.attributes {
            Some("The file's extended attributes could not be kept.")
        } else {
            None
        }
    }
}
