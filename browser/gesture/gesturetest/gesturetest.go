// Package gesturetest makes the gestures of a person in a test.
package gesturetest

import "github.com/fovea-agent/fovea/browser/gesture"

// Click moves the pointer to a point, and clicks there.
func Click(x, y float64) []gesture.Gesture {
	return []gesture.Gesture{
		{Kind: gesture.Move, X: x, Y: y},
		{Kind: gesture.Press, X: x, Y: y, Button: "left", Count: 1},
		{Kind: gesture.Release, X: x, Y: y, Button: "left", Count: 1},
	}
}

// Type presses a key for each character of a text, and then some named keys.
func Type(text string, keys ...string) (all []gesture.Gesture) {
	for _, character := range text {
		all = append(all, gesture.Gesture{Kind: gesture.Keystroke, Text: string(character)})
	}
	for _, key := range keys {
		all = append(all, gesture.Gesture{Kind: gesture.Keystroke, Text: key})
	}
	return all
}

// Just is one gesture.
func Just(g gesture.Gesture) []gesture.Gesture { return []gesture.Gesture{g} }

// Queue returns a channel that holds the gestures, in order.
func Queue(parts ...[]gesture.Gesture) <-chan gesture.Gesture {
	const room = 1000
	queue := make(chan gesture.Gesture, room)
	for _, part := range parts {
		for _, g := range part {
			queue <- g
		}
	}
	return queue
}
