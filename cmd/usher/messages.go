package main

import (
	"fmt"
	"os"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

type catalogueFlag struct {
	Catalogues string `type:"existingdir" placeholder:"FOLDER" group:"Brand" help:"Files such as nl.toml, which add languages or reword messages."`
}

func (f catalogueFlag) installLanguages() error {
	if f.Catalogues == "" {
		return nil
	}
	return usher.InstallLanguages(os.DirFS(f.Catalogues))
}

type messagesCommand struct {
	Language string `arg:"" help:"A language's tag, such as nl or pt-BR."`
}

func (messagesCommand) Help() string { return examples("usher messages nl") }

func (c messagesCommand) Run() error {
	file, err := i18n.Export(c.Language)
	fmt.Print(file)
	return err
}
