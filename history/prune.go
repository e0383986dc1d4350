package history

// AnimationFile is the name of a run's animation, inside its folder.
const AnimationFile = "run.gif"
