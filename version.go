package judou

// Version is the release that this source belongs to.
const Version = "0.2.0"
