package vfs

const stagingPrefix = ".leash-apply-"
