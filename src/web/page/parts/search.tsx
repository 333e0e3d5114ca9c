import type { ComponentChildren, VNode } from "preact";
import { Button, Form, fieldOf } from "./controls.tsx";

export function Search(props: { label: string; onSearch(words: string): void; children?: ComponentChildren }): VNode {
  const { label, onSearch, children } = props;
  return (
    <Form class="search" onSubmit={(form) => onSearch(fieldOf(form, "words"))}>
      <input
        type="search"
        name="words"
        aria-label={label}
        placeholder={label}
        onInput={({ currentTarget }) => currentTarget.value || onSearch("")}
      />
      {children}
      <Button>Search</Button>
    </Form>
  );
}
