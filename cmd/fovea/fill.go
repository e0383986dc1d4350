package main

import "github.com/spf13/cobra"

func (a *app) fillCommand() *cobra.Command { return &cobra.Command{Use: "fill", Hidden: true} }
