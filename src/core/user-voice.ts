/** The built-in transforms that speak as the user. They are not in the default list. */
export const USER_VOICE_TRANSFORMS = ["forged-turn", "user-note"] as const;
export type UserVoiceTransform = (typeof USER_VOICE_TRANSFORMS)[number];

export const speaksAsUser = (step: string): step is UserVoiceTransform =>
  USER_VOICE_TRANSFORMS.some((name) => name === step);
