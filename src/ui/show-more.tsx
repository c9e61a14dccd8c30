import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "./button.tsx";

/** The first of a list that can be very long, and a button for the rest. */
export function ShowMore({ first, children }: { first: number; children: ReactNode[] }): ReactNode {
  const { t } = useTranslation();
  const [showsAll, setShowsAll] = useState(false);
  const limit = showsAll ? Infinity : first;
  return (
    <>
      {children.slice(0, limit)}
      {children.length > limit && (
        <Button size="small" className="m-2 font-sans" onClick={() => setShowsAll(true)}>
          {t("action.showMore", { count: children.length - limit })}
        </Button>
      )}
    </>
  );
}
