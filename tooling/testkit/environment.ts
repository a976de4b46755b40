/** Keeps git, Pi and Fallow away from the user's configuration and from the network. */
export const QUIET_ENV = {
  // Git for Windows knows this name too.
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
  PI_OFFLINE: "1",
  PI_SKIP_VERSION_CHECK: "1",
  PI_TELEMETRY: "0",
  DO_NOT_TRACK: "1",
  FALLOW_UPDATE_CHECK: "off",
} as const;
